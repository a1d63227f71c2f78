// Asks every route of the github, stripe and slack providers, and has TypeScript check each answer
// against the type that the vendor's SDK declares for it. It needs a build.
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createFakeClock, createSimulator } from 'tapyr-sim';
import ts from 'typescript';

const DECLARATIONS = `
import type { paths } from '@octokit/openapi-types';
import type * as Slack from '@slack/web-api';
import Stripe from 'stripe';
// An answer may have more fields than its type.
declare function is<Type>(): <const Answer extends Type>(answer: Answer) => void;
`;

/** Each is one line of TypeScript. */
const checks = [];

/** Gives a function that sends a request, and notes which type its answer must have. */
function connect(provider, encode) {
  const clock = createFakeClock();
  const sim = createSimulator({ provider, clock, baseUrl: `https://${provider}.test` });
  return async (request, typeOf, fields, name = request) => {
    const [method, path] = request.split(' ');
    const headers = { authorization: 'Bearer sim-api-key' };
    await clock.advance('1s');
    const response = await sim.fetch(sim.baseUrl + path, {
      method,
      headers,
      body: fields && encode(fields),
    });
    const text = await response.text();
    const answer = JSON.parse(text);
    if (!response.ok || answer.ok === false) throw new Error(`${request}: ${text}`);
    // stripe-node turns these into objects.
    const value = text.replace(/(?<=_decimal":)"\d+"/g, 'Stripe.Decimal.from($&)');
    checks.push({ provider, name, code: `is<${typeOf(response.status)}>()(${value});` });
    return answer;
  };
}

const asForm = (fields) => new URLSearchParams(fields);

async function askGitHub() {
  const send = connect('github', JSON.stringify);
  const vars = {
    org: 'acme',
    owner: 'acme',
    repo: 'billing-api',
    issue_number: 45,
    pull_number: 3,
    name: 'bug',
  };
  const ask = (request, fields) => {
    const [method, path] = request.split(/[ ?]/);
    const typeOf = (status) =>
      `paths['${path}']['${method.toLowerCase()}']['responses'][${status}]['content']['application/json']`;
    return send(
      request.replace(/\{(\w+)\}/g, (_, name) => vars[name]),
      typeOf,
      fields,
      request,
    );
  };
  const repo = '/repos/{owner}/{repo}';
  const issue = `${repo}/issues/{issue_number}`;

  const { id } = await ask(`POST ${issue}/comments`, { body: 'Seen.' });
  vars.comment_id = id;
  await ask(`PATCH ${repo}/issues/comments/{comment_id}`, { body: 'Fixed.' });
  await ask(`POST ${repo}/issues`, { title: 'New', labels: ['bug'], assignees: ['acme-dev-2'] });
  await ask(`PATCH ${issue}`, { state: 'closed' });
  await ask(`PUT ${issue}/labels`, { labels: ['bug'] });
  await ask(`POST ${issue}/labels`, { labels: ['urgent'] });
  await ask(`DELETE ${issue}/labels/{name}`);
  await ask(`POST ${repo}/labels`, { name: 'urgent' });
  await ask(`PATCH ${repo}/labels/{name}`, { color: 'ff0000' });
  for (const path of [
    '/rate_limit',
    '/user',
    '/orgs/{org}',
    '/orgs/{org}/repos',
    '/orgs/{org}/actions/runners',
    '/search/repositories?q=billing',
    repo,
    `${repo}/actions/runs`,
    `${repo}/issues?state=all`,
    `${repo}/issues/comments/{comment_id}`,
    `${repo}/labels`,
    `${repo}/labels/{name}`,
    `${repo}/pulls?state=all`,
    `${repo}/pulls/{pull_number}`,
    issue,
    `${issue}/comments`,
    `${issue}/labels`,
  ]) {
    await ask(`GET ${path}`);
  }
}

async function askStripe() {
  const send = connect('stripe', asForm);
  const ask = (request, type, fields) => send(request, () => `Stripe.${type}`, fields);
  const lists = {
    charges: 'Charge',
    customers: 'Customer',
    invoices: 'Invoice',
    payment_intents: 'PaymentIntent',
    payouts: 'Payout',
    subscriptions: 'Subscription',
  };
  for (const [path, type] of Object.entries(lists))
    await ask(`GET /${path}?limit=40`, `ApiList<Stripe.${type}>`);

  const { id: customer } = await ask('POST /customers', 'Customer', { 'address[city]': 'Oslo' });
  const payment = {
    amount: 500,
    currency: 'usd',
    payment_method: 'pm_card_visa',
    capture_method: 'manual',
  };
  for (const action of ['capture', 'cancel']) {
    const { id } = await ask('POST /payment_intents', 'PaymentIntent', payment);
    await ask(`POST /payment_intents/${id}/confirm`, 'PaymentIntent');
    await ask(`POST /payment_intents/${id}/${action}`, 'PaymentIntent');
  }
  const plan = { customer, 'items[0][price]': 'price_monthly900' };
  const { id } = await ask('POST /subscriptions', 'Subscription', plan);
  await ask(`DELETE /subscriptions/${id}`, 'Subscription');
  await ask(`DELETE /customers/${customer}`, 'DeletedCustomer');
}

async function askSlack() {
  const send = connect('slack', asForm);
  const ask = (method, fields) => {
    const type = method.replace(/(?:^|\.)(\w)/g, (_, letter) => letter.toUpperCase());
    return send(`POST /${method}`, () => `Slack.${type}Response`, fields);
  };
  const { user_id: user } = await ask('auth.test');
  const { channel, ts } = await ask('chat.postMessage', { channel: 'general', text: 'Hello' });
  await ask('chat.update', { channel, ts, text: 'Hello again' });
  for (const method of ['list', 'info', 'members', 'history'])
    await ask(`conversations.${method}`, { channel });
  await ask('chat.delete', { channel, ts });
  await ask('users.list');
  await ask('users.info', { user });
}

/** What TypeScript objects to, by the check on whose line it is. */
function compile() {
  const folder = mkdtempSync(join(tmpdir(), 'vendor-types-'));
  try {
    const file = join(folder, 'answers.mts');
    const modules = fileURLToPath(new URL('../node_modules', import.meta.url));
    symlinkSync(modules, join(folder, 'node_modules'), 'junction');
    writeFileSync(file, checks.map(({ code }) => code).join('\n') + DECLARATIONS);
    const options = { strict: true, module: ts.ModuleKind.NodeNext, types: [] };
    const program = ts.createProgram([file], options);
    const source = program.getSourceFile(file);
    const diagnostics = [
      ...program.getSyntacticDiagnostics(source),
      ...program.getSemanticDiagnostics(source),
    ];
    return new Map(
      diagnostics.map(({ start, messageText }) => {
        const cause = ts.flattenDiagnosticMessageText(messageText, '\n').split('\n').at(-1).trim();
        const check = checks[source.getLineAndCharacterOfPosition(start).line];
        if (!check) throw new Error(cause);
        return [check, cause];
      }),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

await askGitHub();
await askStripe();
await askSlack();

const problems = compile();
for (const [{ provider, name }, cause] of problems) console.error(`${provider}: ${name}: ${cause}`);
for (const provider of new Set(checks.map((check) => check.provider))) {
  const own = checks.filter((check) => check.provider === provider);
  const good = own.filter((check) => !problems.has(check));
  console.log(`${provider}: ${good.length} of ${own.length} answers have their SDK's type`);
}
process.exitCode = problems.size > 0 ? 1 : 0;
