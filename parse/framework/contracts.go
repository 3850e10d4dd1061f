package framework

import (
	"path"
	"slices"
	"strings"
)

// Contracts is what we know of the code around a smart contract. Its names are last segments, and
// stand for functions that are not in the repository, unless a field says otherwise.
type Contracts struct {
	// Sinks has the calls that are dangerous by their names.
	Sinks []ContractSink
	// Views are the functions of other contracts that change nothing.
	Views Words
	// Senders are the members and the functions that give the caller; such a function may be ours.
	Senders Words
	// Guards are patterns for the modifiers and functions that revert unless the caller has some right.
	// Those among NoGuards do not.
	Guards, NoGuards Words
	// Locks are the modifiers that leave the state as they found it.
	Locks Words
	// Installed are the folders that hold dependencies, each in a folder of its own. They lie at the
	// root, or beside one of Projects. Packages are those that do so anywhere.
	Installed, Projects, Packages Words
}

// IsInstalled reports whether a file is of a dependency. Without manifests, only the root is known for a project.
func (c *Contracts) IsInstalled(file string, manifests map[string][]byte) bool {
	folders := strings.Split(path.Dir(file), "/")
	for i, folder := range folders[:len(folders)-1] {
		if c.Packages.Has(folder) || c.Installed.Has(folder) && (i == 0 || slices.ContainsFunc(c.Projects.List(), func(name string) bool {
			_, ok := manifests[path.Join(path.Join(folders[:i]...), name)]
			return ok
		})) {
			return true
		}
	}
	return false
}

// ContractSink is some dangerous calls. A name with a dot is a whole external name.
type ContractSink struct {
	Class SinkClass
	Names Words
	// Arguments, if not zero, is how many the call must have: `to.transfer(1)` sends wei, and `token.transfer(to, 1)` does not.
	Arguments int
}

// The classes of sink that only contracts have.
const (
	CallsOut      SinkClass = "call"       // another contract runs, and may change state or call back
	ReadsOut      SinkClass = "staticcall" // another contract runs, and can change nothing
	Delegates     SinkClass = "delegatecall"
	SendsValue    SinkClass = "transfer"
	SelfDestructs SinkClass = "selfdestruct"
	RunsAssembly  SinkClass = "assembly"
)
