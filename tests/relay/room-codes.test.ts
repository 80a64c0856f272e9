import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { clusterOf } from './support/cluster.js';
import { Stage } from './support/stage.js';

const PLENTY = 1e6;
const options = {
  room: { maxPlayers: 32 },
  limits: {
    rooms: PLENTY,
    connectionsPerAddress: PLENTY,
    roomsPerAddressPerMinute: PLENTY,
    joinsPerAddressPerMinute: PLENTY,
  },
};

const newCode = (stage: Stage): string => stage.join({ room: '' }).welcome.room;

function swapped(code: string, from: string, to: string): string {
  return code.replace(/./g, (character) => to[from.indexOf(character)] ?? character);
}

function spellingsOf(code: string): string[] {
  const bare = code.replaceAll('-', '');
  return [
    code.toLowerCase(),
    bare,
    ` \t${code}\u200b\n`,
    `“${code}”.`,
    bare.replace(/../g, '$& '),
    bare.replace(/.../g, '$&–'),
    code.replace(/./g, (character) => String.fromCharCode(character.charCodeAt(0) + 0xfee0)),
    swapped(code, '01258V', 'OIZSBU'),
    swapped(code, '01', 'ol'),
    swapped(code, 'ACEHKMPTXY08', 'асенкмртхуов'),
    swapped(code, 'AEHKMNPTXY012', 'ΑΕΗΚΜΝΡΤΧΥΟΙΖ'),
  ];
}

/** Every way to get one character wrong, drop it, add one or swap two. */
function slipsOf(code: string): string[] {
  const bare = code.replaceAll('-', '');
  const slips = Array.from({ length: bare.length + 1 }, (_, i) => {
    const [head, tail] = [bare.slice(0, i), bare.slice(i)];
    const typed = Array.from('0123456789ACDEFGHJKMNPQRTVWXYÖ');
    return [
      ...typed.flatMap((character) => [head + character + tail, head + character + tail.slice(1)]),
      head + tail.slice(1),
      head + tail.charAt(1) + tail.charAt(0) + tail.slice(2),
    ];
  });
  return slips.flat().filter((slip) => slip !== bare);
}

test('a code that the relay made is found however it is typed', () => {
  const stage = new Stage(options);
  for (let count = 1; count <= 20; count++) {
    const code = newCode(stage);
    for (const room of spellingsOf(code)) assert.equal(stage.join({ room }).welcome.room, code, room);
    assert.equal(stage.core.rooms.size, count);
  }
});

test('a mistyped code is no such room', () => {
  const stage = new Stage(options);
  const codes = [newCode(stage), newCode(stage), newCode(stage)];
  for (const room of codes.flatMap((code) => [...slipsOf(code), code.slice(0, 11)]))
    assert.equal(stage.join({ room }).closeReason, 'RoomNotFound', room);
  assert.equal(stage.core.rooms.size, codes.length);
});

test("a game's own codes make rooms, exactly as they are written", () => {
  const stage = new Stage(options);
  const random = Array.from({ length: 1000 }, (_, i) =>
    createHash('sha256')
      .update(`${i}`)
      .digest(i % 2 ? 'hex' : 'base64url')
      .slice(0, 8 + (i % 11)),
  );
  const chosen = [
    'friends',
    'Friends',
    'any-code',
    'anycode',
    'final',
    'playground',
    'CHESSMATES',
    '部屋',
    '-',
  ];
  for (const room of [...chosen, `${newCode(stage)}-round-2`, ...random]) {
    const player = stage.join({ room });
    assert.deepEqual([player.welcome.room, player.slot], [room, 0]);
    stage.core.rooms.get(room)?.context.close();
  }
});

test('the true code of a room that has closed opens it anew, so that a reload and an invitation still meet', () => {
  const stage = new Stage(options);
  const code = newCode(stage);
  stage.room.context.close();
  const [friend, host] = [stage.join({ room: code.toLowerCase() }), stage.join({ room: code })];
  assert.deepEqual([friend.welcome.room, host.slot], [code, 1]);
});

test('another relay finds a typed code, and authenticate sees it as the relay wrote it', () => {
  const asked: unknown[] = [];
  const [a, b] = clusterOf({ authenticate: ({ room }) => asked.push(room) > 0 }, {});
  const code = newCode(a);
  assert.equal(b.join({ room: code.toLowerCase() }).last('Redirect')?.url, 'ws://a');
  assert.deepEqual([a.join({ room: code.toLowerCase() }).slot, asked], [1, ['', code]]);
});
