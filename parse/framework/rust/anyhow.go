package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var anyhow = &fw.Framework{
	Name:      "anyhow",
	Languages: rust,
	Prelude: `
-- anyhow.rs --
pub struct Error {}
impl Error { fn downcast_ref<T>(&self) -> Option<T>; }
pub type Result<T, E = Error> = std::result::Result<T, E>;
pub trait Context {}
impl<T> Context for Option<T> { fn context(self, c: _) -> Result<T>; fn with_context(self, c: _) -> Result<T>; }
impl<T, E> Context for std::result::Result<T, E> { fn context(self, c: _) -> Result<T>; fn with_context(self, c: _) -> Result<T>; }
`,
}
