/** What Tiled writes, up to 1.12, and Retick reads. */
const READ = `
  animation backgroundcolor bold capsule chunks class color columns compression data draworder duration ellipse
  encoding fillmode firstgid fontfamily gid halign height id image imagewidth infinite italic kerning layers
  margin mode name object objectalignment objectgroup objects offsetx offsety opacity orientation parallaxoriginx
  parallaxoriginy parallaxx parallaxy pixelsize point polygon polyline properties propertytype renderorder repeatx
  repeaty rotation source spacing strikeout template text tileheight tileid tileoffset tilerendersize tiles
  tileset tilesets tilewidth tintcolor transparentcolor type underline valign value visible width wrap x y`;

/** What only the editor uses, or only a map that is not orthogonal, or follows from the rest. */
const NOT_NEEDED = `
  compressionlevel editorsettings grid hexsidelength imageheight locked nextlayerid nextobjectid probability skewx
  skewy staggeraxis staggerindex startx starty terrain terrains terraintypes tilecount tiledversion
  transformations version wangsets`;

/** What `fieldsOfXml` adds. */
const FROM_XML = 'embedded unknownshape';

export const KNOWN_KEYS: ReadonlySet<string> = new Set([READ, NOT_NEEDED, FROM_XML].join(' ').match(/\S+/g));
