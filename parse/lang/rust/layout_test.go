package rust

import (
	"path"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const repository = `
-- Cargo.toml --
[workspace.dependencies]
base = { path = "core", package = "shop-core" }
-- app/Cargo.toml --
[package]
name = "shop-app"
edition.workspace = true
[dependencies]
base.workspace = true
serde-json = "1"
[target.'cfg(unix)'.dependencies]
old = { path = "../old" }
[[bin]]
path = "cli/run.rs"
-- app/cli/args.rs --
-- app/cli/run.rs --
mod args;
-- app/src/cart.rs --
mod line;
-- app/src/cart/line.rs --
mod base;
-- app/src/hidden.rs --
-- app/src/lib.rs --
mod cart;
#[path = "os/windows.rs"] mod sys;
#[path = "os/unix.rs"] mod sys;
mod inline { mod deep; #[path = "a=b.rs"] mod odd; }
-- app/src/inline/a=b.rs --
-- app/src/inline/deep.rs --
-- app/src/os/fd.rs --
-- app/src/os/unix.rs --
mod fd;
-- app/src/os/windows.rs --
-- app/tests/common.rs --
-- app/tests/it.rs --
mod common;
-- broken/Cargo.toml --
[package
-- broken/src/a.rs --
-- broken/src/main.rs --
mod a;
-- core/Cargo.toml --
[package]
name = "shop-core"
edition = "2021"
-- core/src/lib.rs --
-- old/Cargo.toml --
[package]
name = "old"
[lib]
name = "elder"
path = "lib.rs"
-- old/a.rs --
-- old/b.rs --
-- old/lib.rs --
mod a; mod b;
`

func TestLayout(t *testing.T) {
	project := ir.Project{Manifests: map[string][]byte{}}
	for _, file := range txtar.Parse([]byte(repository)).Files {
		if path.Base(file.Name) == manifestName {
			project.Manifests[file.Name] = file.Data
			continue
		}
		f := lowerFile(file.Name, file.Data)
		project.Sources = append(project.Sources, f.Source(file.Name))
	}
	l := newLayout(project)
	for _, c := range []struct{ file, path, unit, external string }{
		{"app/src/cart/line.rs", "crate", "app/src/lib.rs", ""},
		{"app/src/cart/line.rs", "super", "app/src/cart.rs", ""},
		{"app/src/cart/line.rs", "super::super::sys::fd::open", "app/src/os/fd.rs", ""},
		{"app/src/lib.rs", "inline/deep", "app/src/inline/deep.rs", ""},
		{"app/src/lib.rs", "os/unix.rs", "app/src/os/unix.rs", ""},
		{"app/src/lib.rs", "os/windows.rs", "app/src/os/windows.rs", ""},
		{"app/src/lib.rs", "inline/a=b.rs", "app/src/inline/a=b.rs", ""},
		{"app/src/cart/line.rs", "base", "", ""}, // a module whose file is missing, not the crate
		{"app/src/lib.rs", "super", "", ""},
		{"app/src/lib.rs", "base", "core/src/lib.rs", ""},
		{"app/src/lib.rs", "shop_core", "", ""},
		{"app/src/lib.rs", "elder::a", "old/a.rs", ""},
		{"app/src/lib.rs", "serde_json::value", "", "serde_json"},
		{"app/src/lib.rs", "core::mem", "", "std"},
		{"app/src/hidden.rs", "super::hidden", "app/src/hidden.rs", ""},
		{"app/src/cart.rs", "sys", "", ""},
		{"app/cli/args.rs", "crate", "app/cli/run.rs", ""},
		{"app/tests/common.rs", "crate", "app/tests/it.rs", ""},
		{"app/tests/it.rs", "shop_app::cart", "app/src/cart.rs", ""},
		{"broken/src/a.rs", "crate", "broken/src/main.rs", ""},
		{"old/a.rs", "b", "old/b.rs", ""},
	} {
		if got, want := l.Resolve(ir.Source{Path: c.file}, c.path), (ir.Target{Unit: c.unit, External: c.external}); got != want {
			t.Errorf("%s in %s = %+v, want %+v", c.path, c.file, got, want)
		}
	}
}
