import { ComponentImage, UploadPlan } from '../../../bindings/scene/mirror.js';
import type { ComponentClass } from '../../simulation/world/component.js';
import { placeInSchema, WorldService } from '../../simulation/world/world.js';

/** A world never frees memory, so a mirror that is made again, on each mount say, reuses a disposed one's. */
export class ImagePool extends WorldService {
  readonly plan = new UploadPlan(this.world.core);
  private readonly spare: ComponentImage[] = [];

  /** Without a list, every component that has a GPU field. */
  take(classes: readonly ComponentClass[] | undefined): ComponentImage[] {
    const { schema, core } = this.world;
    const components =
      classes?.map((Kind) => placeInSchema(schema, 'components', Kind)) ??
      [...schema.components.keys()].filter((place) => schema.components[place].fields.some(({ gpu }) => gpu));
    return [...new Set(components)].map((component) => {
      const place = this.spare.findIndex((image) => image.component === component);
      return place < 0 ? new ComponentImage(core, component) : this.spare.splice(place, 1)[0];
    });
  }

  giveBack(images: readonly ComponentImage[]): void {
    this.spare.push(...images);
  }
}
