// What web/build puts before offline.js.
declare const FILES: string[];
declare const VERSION: string;
