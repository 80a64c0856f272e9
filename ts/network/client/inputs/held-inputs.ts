interface HeldValue {
  readonly type: number;
  payload: Uint8Array;
  /** The first tick on which to send it; `Infinity` while the relay has it. */
  dueTick: number;
}

/** The values that the local player holds, and which of them the relay needs to hear. */
export class HeldInputs {
  private readonly values: HeldValue[] = [];

  /** Copies `payload` only if it differs from the value held. */
  set(type: number, payload: Uint8Array): void {
    const held = this.find(type);
    if (!held) {
      this.values.push({ type, payload: payload.slice(), dueTick: 0 });
    } else if (!sameBytes(held.payload, payload)) {
      held.payload = payload.slice();
      held.dueTick = 0;
    }
  }

  /** The relay may have lost or zeroed the values. */
  resendAll(): void {
    for (const held of this.values) held.dueTick = 0;
  }

  /** A refused value is still what the player holds, and a hook may allow it later. */
  retry(type: number, tick: number): void {
    const held = this.find(type);
    if (held) held.dueTick = Math.min(held.dueTick, tick);
  }

  takeDue(tick: number, send: (type: number, payload: Uint8Array) => void): void {
    for (const held of this.values) {
      if (held.dueTick > tick) continue;
      held.dueTick = Infinity;
      send(held.type, held.payload);
    }
  }

  private find(type: number): HeldValue | undefined {
    for (const held of this.values) if (held.type === type) return held;
    return undefined;
  }
}

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
