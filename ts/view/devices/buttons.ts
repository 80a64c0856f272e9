/** Which buttons are down, and which went down since they were last asked about. */
export class Buttons<Name> {
  private readonly down = new Set<Name>();
  private readonly pressed = new Set<Name>();

  press(name: Name): void {
    if (!this.down.has(name)) this.pressed.add(name);
    this.down.add(name);
  }

  release(name: Name): void {
    this.down.delete(name);
  }

  releaseAll(): void {
    this.down.clear();
    this.pressed.clear();
  }

  isDown(name: Name): boolean {
    return this.down.has(name);
  }

  takePress(name: Name): boolean {
    return this.pressed.delete(name);
  }
}
