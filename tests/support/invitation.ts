/** An invite link as a friend might type it. */
function retyped(link: string, change: (code: string) => string): string {
  const address = new URL(link);
  address.searchParams.set('room', change(address.searchParams.get('room') ?? ''));
  return address.href;
}

export const inLowerCase = (link: string): string => retyped(link, (code) => code.toLowerCase());

export const mistyped = (link: string): string =>
  retyped(link, (code) => code.slice(0, -1) + (code.endsWith('A') ? 'C' : 'A'));
