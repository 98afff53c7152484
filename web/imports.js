// What module.cpp calls. Each hands over to the options that package/core.js gave the module.
addToLibrary({
  host_reply__deps: ["$UTF8ToString"],
  host_reply: (status, type, body, size) =>
    Module["onReply"](status, UTF8ToString(type), HEAPU8.slice(body, body + size)),
  host_progress__deps: ["$UTF8ToString"],
  host_progress: (json) => Module["onProgress"](UTF8ToString(json)),
  host_is_remote__deps: ["$UTF8ToString"],
  host_is_remote: (path) => Module["isRemote"](UTF8ToString(path)),
});
