// What passes between the page and its modes.

/**
 * @typedef {object} Scene
 * @property {import("./place.js").Place} place
 * @property {import("./place.js").Memo} memo
 * @property {import("./api.js").Variant} variant
 * @property {import("./position.js").Position} position
 * @property {import("./api.js").View} view
 * @property {import("./board.js").Board} board
 * @property {() => boolean} current false once the user has gone elsewhere
 * @property {<T>(answer: Promise<T>) => Promise<T>} watched shows progress if the answer is slow
 * @property {(stage: Stage) => void} meanwhile shows a stage while the mode waits for more
 *
 * @typedef {"first" | "back" | "forward" | "last"} Step
 *
 * @typedef {object} Stage
 * @property {import("./dom.js").Child[]} panel
 * @property {import("./gestures.js").Hands | null} hands
 * @property {(() => void) | null} [first]
 * @property {(() => void) | null} [back]
 * @property {(() => void) | null} [forward]
 * @property {(() => void) | null} [last]
 */

export {};
