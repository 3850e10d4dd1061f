package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var onceCell = &fw.Framework{
	Name:      "once_cell",
	Languages: rust,
	Prelude: `
-- once_cell.rs --
pub mod sync { pub use std::sync::{LazyLock as Lazy, OnceLock as OnceCell}; }
`,
}
