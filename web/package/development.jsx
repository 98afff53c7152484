// Vite's development server moves a package's scripts into a bundle elsewhere, where the worker is not beside them. It
// leaves a package alone whose entry has this extension.
export * from "./browser.js";
