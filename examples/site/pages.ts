import { existsSync, readFileSync } from 'node:fs';
import type { RequestListener, ServerResponse } from 'node:http';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { bundle } from './bundle.js';
import type { Demo } from './demos.js';

const POLICY = "script-src 'self' 'wasm-unsafe-eval'";
/** `RelayConnection` throws at a longer one, in words that are meant for a programmer. */
const MAX_ROOM_CODE_BYTES = 128;
const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.ts': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.jpg': 'image/jpeg',
};
/** Sources, by the name that a page asks for. */
const SOURCES = {
  '': 'index.html',
  'main.js': 'main.ts',
  'style.css': 'style.css',
  'preview.jpg': 'preview.jpg',
};

const pathOf = (folder: string, name: string): string =>
  fileURLToPath(new URL(`../${folder}/${name}`, import.meta.url));

/** Made when it is first asked for, so that starting waits for no bundle. */
class Asset {
  readonly type: string;
  private made: Promise<{ plain: Uint8Array; packed: Uint8Array }> | undefined;

  constructor(
    private readonly path: string,
    private readonly cards: string,
  ) {
    this.type = TYPES[extname(path)];
  }

  async bytes(isPacked: boolean): Promise<Uint8Array> {
    this.made ??= this.make().then(async (plain) => ({ plain, packed: await promisify(gzip)(plain) }));
    const { plain, packed } = await this.made;
    return isPacked ? packed : plain;
  }

  private async make(): Promise<Uint8Array> {
    const { path } = this;
    if (path.endsWith('.jpg')) return readFileSync(path);
    if (!path.endsWith('.html')) return bundle(path);
    return Buffer.from(readFileSync(path, 'utf8').replace('<!-- demos -->', () => this.cards));
  }
}

function cardOf({ folder, title, pitch }: Demo): string {
  const hasPreview = existsSync(pathOf(folder, 'preview.jpg'));
  const picture = hasPreview ? `<img src="${folder}/preview.jpg" alt="" />` : '<i></i>';
  return `<a href="${folder}/">${picture}<h3>${title}</h3><p>${pitch}</p></a>`;
}

function sendDeadEnd(response: ServerResponse, text: string, links: string): void {
  response.writeHead(404, { 'content-type': TYPES['.html'] }).end(`<!doctype html>
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Retick</title><link rel="icon" href="data:," /><link rel="stylesheet" href="/style.css" />
    <h1>${text}</h1><p class="actions">${links}<a href="/">All demos</a></p>`);
}

/** Serves the front page, and each demo's files under its folder's name. */
export function pageListener(demos: readonly Demo[]): RequestListener {
  const cards = demos.map(cardOf).join('');
  const assets = new Map<string, Asset>();
  for (const [base, folder] of [['/', 'site'], ...demos.map(({ folder }) => [`/${folder}/`, folder])]) {
    for (const [name, source] of Object.entries(SOURCES)) {
      const path = pathOf(folder, source);
      if (existsSync(path)) assets.set(base + name, new Asset(path, cards));
    }
  }

  return ({ url = '', headers }, response) => {
    const [path] = url.split('?');
    const query = url.slice(path.length);
    const asset = assets.get(path);
    if (assets.has(`${path}/`)) return void response.writeHead(302, { location: `${path}/${query}` }).end();
    if (!asset) return sendDeadEnd(response, 'There is no such page.', '');
    if (Buffer.byteLength(new URLSearchParams(query).get('room') ?? '') > MAX_ROOM_CODE_BYTES)
      return sendDeadEnd(
        response,
        'No room has that code. Check the link.',
        '<a class="primary" href="./">New room</a>',
      );

    const isPacked = /\bgzip\b(?!;\s*q=0(?![.\d]*[1-9]))/.test(String(headers['accept-encoding']));
    asset.bytes(isPacked).then(
      (body) => {
        if (isPacked) response.setHeader('content-encoding', 'gzip');
        const about = { 'content-type': asset.type, 'content-length': body.length, vary: 'accept-encoding' };
        response.writeHead(200, { ...about, 'content-security-policy': POLICY }).end(body);
      },
      // esbuild has told the terminal what is wrong, and where.
      () => response.writeHead(500).end(),
    );
  };
}
