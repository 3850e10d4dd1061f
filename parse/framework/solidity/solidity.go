// Package solidity holds the libraries and the tools of Solidity.
package solidity

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// All lists them.
var All = []*fw.Framework{standard, openZeppelin, solmate, forge}

const solidity fw.Words = "solidity"

// standard is the language, and the token standards.
var standard = &fw.Framework{
	Name:      "Solidity",
	Languages: solidity,
	Flows:     standardFlows,
	Contracts: &fw.Contracts{
		Sinks: []fw.ContractSink{
			{Class: fw.CallsOut, Names: "call"},
			{Class: fw.ReadsOut, Names: "staticcall"},
			{Class: fw.Delegates, Names: "delegatecall callcode"},
			{Class: fw.SendsValue, Names: "transfer send", Arguments: 1},
			{Class: fw.SendsValue, Names: "call.value"},
			{Class: fw.SelfDestructs, Names: "selfdestruct suicide"},
			{Class: fw.RunsAssembly, Names: "assembly"},
		},
		Views: "balanceOf allowance totalSupply decimals name symbol ownerOf getApproved isApprovedForAll tokenURI supportsInterface " +
			"isValidSignature nonces DOMAIN_SEPARATOR totalAssets convertToAssets convertToShares",
		Senders:  "sender",
		Packages: "node_modules",
	},
}

var openZeppelin = &fw.Framework{
	Name:      "OpenZeppelin",
	Languages: solidity,
	Contracts: &fw.Contracts{
		Sinks: []fw.ContractSink{
			{Class: fw.CallsOut, Names: "functionCall functionCallWithValue safeTransfer safeTransferFrom safeApprove forceApprove trySafeTransfer " +
				"trySafeTransferFrom safeIncreaseAllowance safeDecreaseAllowance safePermit sendValue _safeMint _safeTransfer"},
			{Class: fw.ReadsOut, Names: "functionStaticCall isValidSignatureNow isValidERC1271SignatureNow"},
			{Class: fw.Delegates, Names: "functionDelegateCall upgradeToAndCall _upgradeToAndCall _delegate"},
			{Class: fw.SendsValue, Names: "sendValue functionCallWithValue"},
		},
		Senders:  "_msgSender",
		Guards:   "only* restricted _checkOwner _checkRole",
		NoGuards: "onlyInitializing onlyProxy",
		Locks:    "nonReentrant nonReentrantView whenNotPaused whenPaused onlyInitializing onlyProxy notDelegated",
	},
}

// solmate stands for Solady too, which grew out of it.
var solmate = &fw.Framework{
	Name:      "Solmate",
	Languages: solidity,
	Contracts: &fw.Contracts{
		Sinks: []fw.ContractSink{
			{Class: fw.CallsOut, Names: "safeTransferETH safeTransferAllETH forceSafeTransferETH trySafeTransferETH safeTransferAll safeTransferAllFrom safeApproveWithRetry"},
			{Class: fw.SendsValue, Names: "safeTransferETH safeTransferAllETH forceSafeTransferETH trySafeTransferETH"},
		},
		Guards: "auth requiresAuth _checkRoles _checkOwnerOrRoles _checkRolesOrOwner",
	},
}

// forge is Foundry's tool, with its library for tests.
var forge = &fw.Framework{
	Name:      "forge-std",
	Languages: solidity,
	Suite:     &fw.Suite{Tests: "test* invariant* statefulFuzz* table*", Around: "setUp"},
	Contracts: &fw.Contracts{Installed: "lib dependencies", Projects: "foundry.toml remappings.txt"},
}
