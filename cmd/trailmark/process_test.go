package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// server is a running program, spoken to without a client library, so that a test can end it
// in any way and sees every byte of its output.
type server struct {
	t   *testing.T
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

// errGone is the error of a call whose server ended before it had answered.
var errGone = errors.New("the server is gone")

type args map[string]string

func serve(t *testing.T) *server { return startServer(t, exec.Command(binary, "serve")) }

func startServer(t *testing.T, cmd *exec.Cmd) *server {
	t.Helper()
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err, cmd.Start())
	s := &server{t, cmd, in, bufio.NewReader(out)}
	t.Cleanup(s.kill)
	s.post("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	_, err = s.receive()
	check(t, err)
	return s
}

func (s *server) kill() {
	_ = s.cmd.Process.Kill() // it may have ended
	_ = s.cmd.Wait()
}

func (s *server) post(method, params string) {
	fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
}

// begin sends a call, and does not wait for its answer.
func (s *server) begin(tool string, a args) {
	arguments, _ := json.Marshal(a)
	typed := strings.NewReplacer(`"true"`, "true", `"all"`, "100000", "null", "{}").Replace(string(arguments))
	s.post("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, typed))
}

// receive returns the text of the next answer, or the tool's error.
func (s *server) receive() (string, error) {
	line, err := s.out.ReadBytes('\n')
	if err != nil {
		return "", errGone
	}
	var message struct {
		JSONRPC string
		Result  struct {
			IsError bool
			Content []struct{ Text string }
		}
		Error struct{ Message string }
	}
	if err := json.Unmarshal(line, &message); err != nil || message.JSONRPC != "2.0" {
		s.t.Errorf("stdout holds what is not protocol: %s", line)
	}
	text := message.Error.Message
	for _, content := range message.Result.Content {
		text += content.Text
	}
	if message.Result.IsError || message.Error.Message != "" {
		return "", errors.New(text)
	}
	return text, nil
}

// call takes the values "true" for a flag, and "all" for a limit.
func (s *server) call(tool string, a args) (string, error) {
	s.begin(tool, a)
	return s.receive()
}

// says checks that an answer holds each of some texts, and none of those that start with "!".
func (s *server) says(tool string, a args, texts ...string) string {
	s.t.Helper()
	answer, err := s.call(tool, a)
	if err != nil {
		s.t.Errorf("%s %v: %v", tool, a, err)
	}
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); err == nil && strings.Contains(answer, text) == absent {
			s.t.Errorf("%s %v is wrong about %q:\n%.2000s", tool, a, text, answer)
		}
	}
	return answer
}

// opened starts a server with a session, whose opening says some texts.
func opened(t *testing.T, root string, texts ...string) *server {
	t.Helper()
	s := serve(t)
	s.says("open_repository", args{"repo_path": root}, texts...)
	return s
}

func finding(text string) args { return args{"name": "save", "kind": "finding", "description": text} }

// hasNotes checks the notes on save.
func (s *server) hasNotes(texts ...string) {
	s.t.Helper()
	s.says("annotations_of", args{"name": "save", "limit": "all"}, texts...)
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// snapshotsOf returns the folders of a repository's snapshots, oldest first.
func snapshotsOf(root string) []string {
	found, _ := filepath.Glob(filepath.Join(root, ".trailmark", "snapshots", "[0-9]*"))
	return found
}

// isWhole checks that a snapshot has each of its files, to the end.
func isWhole(t *testing.T, dir string) {
	t.Helper()
	for _, name := range []string{"graph", "summary", "entrypoints", "subgraphs", "hotspots", "scan-metadata", "notes"} {
		content, err := os.ReadFile(filepath.Join(dir, name+".json"))
		if !json.Valid(content) && (name != "notes" || err == nil) {
			t.Errorf("%s: %s.json is not whole: %v", dir, name, err)
		}
	}
}
