import type { Subscription } from '../../../index.js';
import type { RelayInputProvider } from '../../../network/client/index.js';
import { describeDesync } from '../describe-desync.js';
import { element } from '../ui/dom.js';

/** Names the field in the room's newest desync report. The report is fetched only once the panel shows. */
export class DesyncNote {
  readonly node = element('div', { className: 'bad', role: 'status' });
  readonly subscription: Subscription;
  private isStale = false;

  constructor(private readonly provider: RelayInputProvider) {
    this.subscription = provider.onDesyncReport.subscribe(() => (this.isStale = true));
  }

  async show(): Promise<void> {
    if (!this.isStale) return;
    this.isStale = false;
    try {
      const report = await this.provider.fetchDesyncReport();
      if (report) this.node.textContent = await describeDesync(report);
    } catch (error) {
      this.node.textContent = `The desync report could not be read: ${String(error)}`;
    }
  }
}
