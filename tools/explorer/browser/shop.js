// Serves a copy of testdata/shop.txtar with the real program, and opens it in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export async function openShop() {
  const { TRAILMARK: program, CHROMIUM: executablePath } = process.env;
  if (!program || !executablePath) throw new Error("Run these tests with: make test-browser");
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "trailmark-browser-"));
  const root = path.join(home, "shop");
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  /** @type {(name: string, text: string) => void} */
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  };
  /** @type {(...args: string[]) => void} */
  const git = (...args) => void execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.invalid", ...args], { cwd: root, env, stdio: "pipe" });
  const [, ...files] = fs.readFileSync(new URL("../testdata/shop.txtar", import.meta.url), "utf8").split(/^-- (.*) --\n/m);
  for (let i = 0; i < files.length; i += 2) write(files[i], files[i + 1]);
  git("init");
  git("add", ".");
  git("commit", "-m", "shop");

  const browser = await chromium.launch({
    executablePath, chromiumSandbox: process.getuid?.() !== 0 && !process.env.CHROMIUM_NO_SANDBOX, args: ["--disable-gpu", "--disable-quic"],
  });
  const server = spawn(program, ["view", root, "--no-open"], { env, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  const stop = async () => {
    server.kill();
    await ended;
  };
  return {
    browser, address: String(address), git, stop,
    /** @type {(name: string, old: string, replacement: string) => void} */
    edit: (name, old, replacement) => write(name, fs.readFileSync(path.join(root, name), "utf8").replace(old, replacement)),
    /** @type {(...words: string[]) => void} */
    call: (...words) => void execFileSync(program, ["call", "--repo", root, "--state-dir", path.join(home, "state"), ...words], { env }),
    async close() {
      await Promise.all([browser.close(), stop()]);
      fs.rmSync(home, { recursive: true });
    },
  };
}
