package rust

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var parkingLot = &fw.Framework{
	Name:      "parking_lot",
	Languages: rust,
	Prelude: `
-- parking_lot.rs --
use std::ops::Guard;
pub struct Mutex<T> {} impl<T> Mutex<T> { fn new(t: T) -> Mutex<T>; fn lock(&self) -> Guard<T>; }
pub struct RwLock<T> {} impl<T> RwLock<T> { fn new(t: T) -> RwLock<T>; fn read(&self) -> Guard<T>; fn write(&self) -> Guard<T>; }
`,
}
