// The parts of Emscripten's module that are used. web/engine/CMakeLists.txt exports them.
export interface Module {
  /** Replaced whenever the memory grows. */
  HEAPU8: Uint8Array<ArrayBuffer>;
  FS: {
    analyzePath(path: string): { exists: boolean };
    chdir(path: string): void;
    mkdirTree(path: string): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
    unlink(path: string): void;
    writeFile(path: string, bytes: Uint8Array): void;
  };
  GL: {
    textures: (WebGLTexture | null)[];
    registerContext(gl: WebGL2RenderingContext, options: { majorVersion: 2; enableExtensionsByDefault: true }): number;
    makeContextCurrent(handle: number): void;
    deleteContext(handle: number): void;
  };
  UTF8ToString(address: number): string;
  stringToNewUTF8(text: string): number;
  _gobo_call(request: number): number;
  _malloc(bytes: number): number;
  _free(address: number): void;
}

export default function createModule(options: {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
}): Promise<Module>;
