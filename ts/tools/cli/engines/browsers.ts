import spawn from 'cross-spawn';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type Engine, TIME_LIMIT_MS } from './engine.js';

const PAGE = `<!doctype html><script>
  const report = (body) => fetch('result', { method: 'POST', body });
  addEventListener('error', (event) => fetch('error', { method: 'POST', body: event.message }));
</script><script type="module" src="script.js"></script>`;

/** Keeps Chromium off the network. */
export const OFFLINE_FLAGS: readonly string[] = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // Even so, Chromium looks up its maker's hosts.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE ::1',
];

const CHROMIUM_FLAGS = [
  ...['--headless', '--disable-gpu', ...OFFLINE_FLAGS],
  // Chromium's sandbox refuses to start as root.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** Keeps a new profile off the network, and lets a script run for as long as it needs. */
const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.max_script_run_time': 0,
};

/** Serves the script under a secret path, and settles with what the page posts back. */
function exchange(server: Server, base: string, script: string): Promise<string> {
  return new Promise((resolve, reject) => {
    server.on('request', (request, response) => {
      if (request.url === base) {
        response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
      } else if (request.url === `${base}script.js`) {
        response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(script);
      } else if (request.url === `${base}result`) {
        text(request).then(resolve, reject);
      } else if (request.url === `${base}error`) {
        text(request).then((message) => reject(new Error(message)), reject);
      } else {
        response.writeHead(404).end();
      }
    });
  });
}

async function runBrowser(program: string, flags: readonly string[], script: string): Promise<string> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const base = `/${randomUUID()}/`;
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`;
  const browser = spawn(program, [...flags, url], {
    stdio: 'ignore',
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  });
  const exit = once(browser, 'exit');
  const earlyExit = exit.then(([code, signal]) => {
    throw new Error(`it ended with no result (${String(signal ?? code)})`);
  });
  try {
    return await Promise.race([exchange(server, base, script), earlyExit]);
  } finally {
    browser.kill();
    server.close().closeAllConnections();
    await Promise.allSettled([exit]);
  }
}

export const chromium: Engine = {
  name: 'chromium',
  setting: 'RETICK_CHROMIUM',
  programs: [
    // The same engine with no browser around it, which opens a page in a fifth of the time. Debian's script
    // of this name would leave it running when it is killed.
    '/usr/lib/chromium/chromium-headless-shell',
    ...['chromium', 'chromium-browser', 'google-chrome'],
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  ],
  run: (program, script, workDir) =>
    runBrowser(program, [...CHROMIUM_FLAGS, `--user-data-dir=${workDir}`], script),
};

export const firefox: Engine = {
  name: 'firefox',
  setting: 'RETICK_FIREFOX',
  programs: [
    ...['firefox', 'firefox-esr'],
    '/Applications/Firefox.app/Contents/MacOS/firefox',
    'C:\\Program Files\\Mozilla Firefox\\firefox.exe',
  ],
  async run(program, script, workDir) {
    const lines = Object.entries(FIREFOX_PREFERENCES).map(
      ([name, value]) => `user_pref("${name}", ${value});\n`,
    );
    await writeFile(join(workDir, 'user.js'), lines.join(''));
    return runBrowser(program, ['--headless', '--no-remote', '--profile', workDir], script);
  },
};
