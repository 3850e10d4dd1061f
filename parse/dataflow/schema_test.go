package dataflow_test

import (
	"bytes"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"
)

func TestAnEditOfASchemaChangesTheFlowsOfOtherFiles(t *testing.T) {
	r := open(t, txtar.Parse([]byte(`
-- app.js --
import express from 'express'
import { search } from './schemas'
express().get('/', req => eval(search.parse(req.query).page))
-- schemas.js --
import { z } from 'zod'
const page = z.number()
export const search = z.object({ page })
`)))
	if found := r.flows(everything).Flows; len(found) != 0 {
		t.Fatalf("a number gives %d flows", len(found))
	}
	r.files["schemas.js"] = &fstest.MapFile{Data: bytes.Replace(r.files["schemas.js"].Data, []byte("number"), []byte("string"), 1)}
	r.scan()
	r.summarise()
	if found := r.flows(everything).Flows; len(found) != 1 {
		t.Errorf("a string gives %d flows", len(found))
	}
}
