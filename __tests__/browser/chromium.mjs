import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before } from 'node:test';
import { chromium } from 'playwright-core';

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const path = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!path) throw new Error('install chromium, or name its executable in CHROMIUM');
  return path;
}

/** Starts one browser for a test file. Returns the way to open a page with a profile of its own. */
export function useChromium() {
  let browser;
  before(async () => {
    browser = await chromium.launch({
      executablePath: findChromium(),
      args: ['--disable-gpu', '--disable-quic'],
    });
  });
  after(() => browser?.close());

  return async function open(url, pageOptions) {
    const page = await browser.newPage(pageOptions);
    await page.goto(url);
    return page;
  };
}
