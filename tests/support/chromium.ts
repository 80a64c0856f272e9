import { type Browser, chromium, type Page } from 'playwright-core';
import { chromium as chromiumEngine, OFFLINE_FLAGS } from '../../ts/tools/cli/engines/browsers.js';
import { locate } from '../../ts/tools/cli/engines/run-on-engine.js';

/** WebGPU in software. With fewer of these, compute works but a canvas stays blank. */
const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

/** Chromium heeds only the last such list, so this one repeats those of Playwright's that the tests rely on. */
const DISABLED_FEATURES = [
  // WebRTC would announce a name for itself to the local network.
  'WebRtcHideLocalIpsWithMdns',
  // These reach beyond the machine too.
  ...['MediaRouter', 'OptimizationHints', 'NetworkTimeServiceQuerying', 'AimEnabled', 'PreconnectToSearch'],
  ...['HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable', 'LensOverlay', 'ThirdPartyStoragePartitioning'],
  ...['PaintHolding', 'DestroyProfileOnBrowserClose', 'AvoidUnnecessaryBeforeUnloadCheckSync'],
  ...['AvoidCorsURLLoaderRestartOnRedirect', 'SuppressFullscreenFromUnfocusedView'],
];

export interface ChromiumOptions {
  webgpu?: boolean;
  args?: readonly string[];
}

/** Starts headless Chromium, from RETICK_CHROMIUM or the PATH. Share one between the tests of a file. */
export function launchChromium({ webgpu = false, args = [] }: ChromiumOptions = {}): Promise<Browser> {
  const executablePath = locate(chromiumEngine);
  if (!executablePath) throw new Error('Chromium is missing: put it on the PATH or set RETICK_CHROMIUM');
  return chromium.launch({
    executablePath,
    args: [
      ...OFFLINE_FLAGS,
      `--disable-features=${DISABLED_FEATURES.join()}`,
      ...(webgpu ? WEBGPU_FLAGS : []),
      ...args,
    ],
  });
}

/** A list that gains each uncaught exception and console error of the page. */
export function collectErrors(page: Page): string[] {
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
  page.on('console', (message) => {
    if (message.type() === 'error') errors.push(message.text());
  });
  return errors;
}
