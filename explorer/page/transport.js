// How the page reaches the API. The static site has a file of its own in place of this one.

/** Whether crownhead serve answers, and not a worker in the browser. */
export const SERVED = /** @type {boolean} */ (true);

/** @type {(path: string, call?: {method?: string, body?: string, signal?: AbortSignal}) => Promise<Response>} */
export const request = (path, call) => fetch(path, call);

/**
 * Gives an image its source, which is asked for once it is in sight.
 * @param {HTMLImageElement} image
 * @param {string} path
 */
export function showImage(image, path) {
  return Object.assign(image, { loading: "lazy", src: path });
}
