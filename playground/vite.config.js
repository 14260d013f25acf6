import { defineConfig } from "vite";

export default defineConfig({
  // So that the site works from any folder.
  base: "./",
  worker: { format: "es" },
});
