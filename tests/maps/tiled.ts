import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { outputOf, runProcess } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';

const home = tempDir();

/** Runs one of Tiled's programs with no screen, and none of the user's settings. */
export function runTiled(program: 'tiled' | 'tmxrasterizer', args: readonly string[]): Promise<string> {
  const env = { QT_QPA_PLATFORM: 'offscreen', HOME: home, XDG_CONFIG_HOME: home, XDG_RUNTIME_DIR: home };
  return outputOf(runProcess(program, args, { env }));
}

/** A copy of the maps that come with Tiled. Debian compresses the larger ones. */
export function copyExamples(): string {
  const folder = tempDir();
  cpSync(process.env.RETICK_TILED_EXAMPLES ?? '/usr/share/doc/tiled/examples', folder, { recursive: true });
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const path = join(folder, name);
    if (name.endsWith('.gz')) writeFileSync(path.slice(0, -3), gunzipSync(readFileSync(path)));
  }
  return folder;
}

const FLIPS = [0, 1, 2, 3, 4, 5, 6, 7].map((flips) => flips * 2 ** 29);
const row = (gid: number, gap = ''): string => FLIPS.map((flips) => `${gid + flips}${gap}`).join();

/** What the examples lack, made from their images. */
export const medley = (renderOrder: string): string => `
<map version="1.8" orientation="orthogonal" renderorder="${renderOrder}" width="8" height="8" tilewidth="32" tileheight="32" infinite="1">
 <properties><property name="note">two
lines</property><property name="n" type="float" value="0.1"/></properties>
 <tileset firstgid="1" name="desert" tilewidth="32" tileheight="32" spacing="1" margin="1">
  <image source="tmw_desert_spacing.png"/>
  <tile id="0" type="wall"><objectgroup><object x="1.5" y="2" rotation="15"><polygon points="0,0 8.25,0 8,9"/></object></objectgroup></tile>
  <tile id="1"><animation><frame tileid="30" duration="100"/><frame tileid="45" duration="100"/></animation></tile>
 </tileset>
 <tileset firstgid="49" name="props" tilewidth="128" tileheight="160" objectalignment="top">
  <tileoffset x="5" y="-3"/>
  <tile id="0"><image source="sticker-knight/map/blobBlue.png"/></tile>
  <tile id="2"><image source="sticker-knight/map/bombStroked.png"/></tile>
 </tileset>
 <imagelayer name="Back" offsetx="40" offsety="20" opacity="0.5"><image source="sewer_tileset.png" trans="ff00ff"/></imagelayer>
 <group name="Group" offsetx="7" offsety="9" opacity="0.8" tintcolor="#ffc080">
  <layer name="Flips" offsetx="3" tintcolor="#c0ffff"><data encoding="csv">
   <chunk x="0" y="0" width="8" height="2">${row(1)},${row(2)}</chunk></data></layer>
 </group>
 <layer name="Large"><data encoding="csv"><chunk x="0" y="7" width="16" height="2">${row(49, ',0')},${row(51, ',3')}</chunk></data></layer>
 <layer name="Hidden" visible="0"><data encoding="csv"><chunk x="0" y="3" width="8" height="1">${row(5)}</chunk></data></layer>
 <objectgroup name="Props">
  <object id="1" gid="${51 + FLIPS[4]}" x="400" y="30" width="48" height="96" rotation="20"/>
  <object id="2" gid="${49 + FLIPS[2]}" x="380" y="20" width="96" height="64"/>
  <object id="3" gid="2" x="300" y="100" width="32" height="32"/>
 </objectgroup>
</map>`;
