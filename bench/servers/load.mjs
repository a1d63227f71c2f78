// An HTTP client library costs as much as bare node:http does. It would be the bottleneck, and
// make every fast server look alike, so this one writes bytes and reads only Content-Length.
import { connect } from 'node:net';
import { INIT } from '../workload.mjs';

const CONNECTIONS = 16;

function converse(port, requests, deadline) {
  return new Promise((resolve, reject) => {
    const socket = connect({ port, host: '127.0.0.1', noDelay: true });
    let answers = 0;
    let bytesToCome = 0;
    socket.on('error', reject).write(requests[0]);
    socket.on('data', (chunk) => {
      if (bytesToCome === 0) {
        const head = chunk.latin1Slice(0, chunk.indexOf('\r\n\r\n') + 4);
        const length = /^HTTP\/1.1 200 [^]*content-length: (\d+)/i.exec(head)?.[1];
        if (!length) return socket.destroy(new Error(`an unexpected answer: ${head}`));
        bytesToCome = head.length + Number(length);
      }
      bytesToCome -= chunk.length;
      if (bytesToCome > 0) return;
      answers++;
      if (performance.now() < deadline) return socket.write(requests[answers % requests.length]);
      socket.destroy();
      resolve(answers);
    });
  });
}

/** Answers per second on keep-alive connections, each asking for the paths in turn. */
export async function loadRate(port, paths, spanMs) {
  const headers = `host: 127.0.0.1:${port}\r\nauthorization: ${INIT.headers.authorization}`;
  const requests = paths.map((path) => Buffer.from(`GET ${path} HTTP/1.1\r\n${headers}\r\n\r\n`));
  const start = performance.now();
  const counts = await Promise.all(
    Array.from({ length: CONNECTIONS }, () => converse(port, requests, start + spanMs)),
  );
  return counts.reduce((sum, count) => sum + count) / ((performance.now() - start) / 1000);
}
