import { SettingsError } from '../settings.js';

/** Only browsers send an origin, and only they can be made to connect by another site, so none is allowed. */
export function originFilter(
  allowed: readonly string[] | undefined,
): (origin: string | undefined) => boolean {
  if (!allowed) return () => true;
  const origins = new Set(allowed.map(originOf));
  return (origin) => origin === undefined || origins.has(origin);
}

function originOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.host && !url.host.includes('*') && /^\/?$/.test(url.pathname))
    return `${url.protocol}//${url.host}`;
  throw new SettingsError(
    `An origin looks like https://game.example, with no path or wildcard, not "${text}".`,
  );
}
