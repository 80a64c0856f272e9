/** Asks the element's own root, since the document names only the host of a shadow tree. */
export function hasPointerLock(element: Element): boolean {
  return (element.getRootNode() as Partial<DocumentOrShadowRoot>).pointerLockElement === element;
}

/** Resolves to whether the lock was granted. */
export function requestPointerLock(element: Element): Promise<boolean> {
  const waiting = new AbortController();
  return new Promise<void>((resolve, reject) => {
    // Some browsers answer only with these events, and some have no pointer lock at all, and throw.
    for (const type of ['pointerlockchange', 'pointerlockerror'])
      document.addEventListener(type, () => resolve(), { signal: waiting.signal });
    (element.requestPointerLock() as Promise<void> | undefined)?.catch(reject);
  })
    .then(
      () => hasPointerLock(element),
      () => false,
    )
    .finally(() => waiting.abort());
}
