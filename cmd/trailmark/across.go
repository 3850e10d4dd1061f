package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// companions are the further repositories that a command joins to its own.
type companions struct{ paths []string }

func companionsFlag(flags *pflag.FlagSet) *companions {
	c := &companions{}
	flags.StringArrayVar(&c.paths, "with", nil, "also follow calls into the repository in this `folder`, or at this GitHub URL; repeatable")
	return c
}

// open opens the companions, before the command's own repository so that it is the default.
// It makes the call cross sessions, if its tool can.
func (c *companions) open(ctx context.Context, registry *session.Registry, language string, chosen *tool.Tool, args tool.Arguments) error {
	for _, path := range c.paths {
		if _, err := registry.Open(ctx, "", session.Options{Path: path, Language: language, GitHub: tool.Caller{}.GitHub}); err != nil {
			return fmt.Errorf("--with: %w", err)
		}
	}
	const name = "across_sessions"
	if c.paths != nil && args[name] == nil && slices.ContainsFunc(chosen.Params, func(p tool.Param) bool { return p.Name == name }) {
		args[name] = []byte("true")
	}
	return nil
}
