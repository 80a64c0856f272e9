/// <reference types="vite/client" />
/// <reference types="retick/map-files" />
