package solidity

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

// standardFlows has the calls that run another contract's code on this one's storage.
var standardFlows = &flow.Rules{
	Plain: "bool",
	Models: []flow.Model{
		{Modules: "assembly", Names: "delegatecall callcode", Sink: flow.Eval, Takes: "1"},
		{Modules: "address", On: "*", Names: "delegatecall callcode", Sink: flow.Eval, Takes: "@"},
		{Modules: "Address AddressUpgradeable", Names: "functionDelegateCall", Sink: flow.Eval, Takes: "0", When: []flow.Condition{{At: "1"}}},
		{Modules: "Address AddressUpgradeable address", Names: "functionDelegateCall", Sink: flow.Eval, Takes: "@", Unless: []flow.Condition{{At: "1"}}},
		{Names: "require assert", Does: flow.Asserts, From: "0"},
		{Names: "address payable uint160", Does: flow.Converts, From: "0"},
		{Names: "keccak256 sha256", Does: flow.Drops},
		{Modules: "assembly", Names: "sload tload keccak256 create create2", Does: flow.Drops},
	},
}
