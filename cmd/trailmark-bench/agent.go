package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// agent speaks MCP to a server on its standard streams.
type agent struct {
	process
	in       io.Writer
	out      *bufio.Reader
	requests int
}

// arguments are those of the tools that the benchmark calls.
type arguments struct {
	Path       string `json:"repo_path,omitempty"`
	Name       string `json:"name,omitempty"`
	Query      string `json:"query,omitempty"`
	Match      string `json:"match_mode,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Detail     string `json:"detail,omitempty"`
	Session    string `json:"session_id,omitempty"`
	Threshold  int    `json:"threshold,omitempty"`
	Limit      int    `json:"limit,omitempty"`
	AcrossOpen bool   `json:"across_sessions,omitempty"`
}

// answer is what the benchmark reads of a tool's result.
type answer struct {
	Session  string `json:"session_id"`
	Scanning bool
	Total    int
	Node     node
	Result   []node

	took time.Duration
}

type node struct {
	ID, Name, Kind string
	Parameters     []struct{ Name string }
	Location       struct {
		File    string `json:"file_path"`
		Line    int    `json:"start_line"`
		EndLine int    `json:"end_line"`
	}
}

// serve starts a server, calls use once the handshake is done, and waits for the server to end.
func (s stage) serve(use func(*agent) error) error {
	cmd := s.command(*trailmark, "serve")
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	return errors.Join(converse(cmd, in, out, use), in.Close(), cmd.Wait())
}

func converse(cmd *exec.Cmd, in io.Writer, out io.Reader, use func(*agent) error) error {
	a := &agent{process: processOf(cmd), in: in, out: bufio.NewReaderSize(out, 64<<10)}
	if _, err := a.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`); err != nil {
		return err
	}
	return use(a)
}

func (a *agent) request(method, params string) (answer, error) {
	a.requests++
	begun := time.Now()
	if _, err := fmt.Fprintf(a.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", a.requests, method, params); err != nil {
		return answer{}, err
	}
	for {
		line, err := a.out.ReadBytes('\n')
		took := time.Since(begun)
		var reply struct {
			Method string // of a notification
			Error  json.RawMessage
			Result struct {
				IsError           bool
				Content           []struct{ Text string }
				StructuredContent answer
			}
		}
		switch err := errors.Join(err, json.Unmarshal(line, &reply)); {
		case err != nil:
			return answer{}, fmt.Errorf("%s %s: %w", method, params, err)
		case reply.Error != nil || reply.Result.IsError:
			return answer{}, fmt.Errorf("%s %s failed: %s%v", method, params, reply.Error, reply.Result.Content)
		case reply.Method == "":
			reply.Result.StructuredContent.took = took
			return reply.Result.StructuredContent, nil
		}
	}
}

// call runs a tool, and asks again for as long as the server is still scanning.
func (a *agent) call(tool string, args arguments) (answer, error) {
	encoded, _ := json.Marshal(args) // it always encodes
	begun := time.Now()
	for again := false; ; again = true {
		got, err := a.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, encoded))
		if err == nil || !strings.Contains(err.Error(), "still scanning") {
			if again {
				got.took = time.Since(begun)
			}
			return got, err
		}
	}
}

// open returns the id of a new session, once it has its graph.
func (a *agent) open(path string) (string, error) {
	opened, err := a.call("open_repository", arguments{Path: path})
	if err == nil && opened.Scanning {
		_, err = a.call("graph_summary", arguments{})
	}
	return opened.Session, err
}

// whole returns a node with its name and parameters.
func (a *agent) whole(id string) (node, error) {
	got, err := a.call("search_nodes", arguments{Query: id, Match: "exact", Detail: "full"})
	if i := slices.IndexFunc(got.Result, func(n node) bool { return n.ID == id }); i >= 0 {
		return got.Result[i], nil
	}
	return node{}, errors.Join(fmt.Errorf("%s has gone", id), err)
}
