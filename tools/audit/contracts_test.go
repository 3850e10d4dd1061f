package audit_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

const bank = `
-- lib/kit/Kit.sol --
contract Kit { function spare() internal {} function offered() external {} }
-- src/Bank.sol --
pragma solidity ^0.8.20;
interface Coin { function give(address to) external; }
contract Bank {
    struct Account { uint256 held; }
    error Denied();
    mapping(address => Account) accounts;
    address owner;
    uint256 idle;
    modifier onlyOwner() { if (msg.sender != owner) revert Denied(); _; }
    function deposit() external payable {
        Account storage own = accounts[msg.sender];
        own.held += msg.value;
    }
    function held(address who) external view returns (uint256) { return accounts[who].held; }
    function pay(Coin coin) external onlyOwner { send(coin); }
    function send(Coin coin) internal { coin.give(owner); }
}
`

func TestQuestionsAboutContracts(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(bank)).Files)
	r.Says("references_to name=accounts role=write", "1 use of", "Bank.deposit", "own.held += msg.value")
	r.Says("subgraph name=entrypoints:unguarded", "1 node", "Bank.deposit", "no caller check before accounts")
	r.Says("connect_subgraphs source=entrypoints target=sinks:external", "1 path", "Bank.pay", "call: Coin.give")
	r.Says("attack_surface", "3 entrypoints", "external payable: src.Bank:Bank.deposit", "through Bank.onlyOwner")
	r.Says("entrypoint_paths_to name=Bank.owner", "Bank.pay")
	r.Says("functions_that_raise exception_name=Denied", "Bank.onlyOwner")
	r.Says("search_nodes query=owner kind=state_variable", "1 state_variable")
	if unused := r.Outcome("subgraph", "name=unused"); !strings.Contains(unused, "Bank.idle") || strings.Contains(unused, "Kit") {
		t.Errorf("unused: %s", unused)
	}

	r.Edit("src/Bank.sol", "external onlyOwner", "external")
	r.Says("subgraph name=entrypoints:unguarded", "2 nodes", "no caller check before coin.give()")
	r.Says(r.SinceOpened(), "unguarded_changes", "coin.give()")
}
