package query

import (
	"context"
	"fmt"
	"strings"

	"vitrine/engine"
	"vitrine/engine/data"
)

// Result is the outcome of a query: a table that stays on the GPU until it is released.
type Result struct {
	*Table
	Plan Plan
	// Omitted names the nested columns that * left out.
	Omitted []string
}

// Plan is the steps that a query took, in order.
type Plan []Step

// Step is one step of a plan, with the shader that was generated for it, if any.
type Step struct{ Text, GLSL string }

// String lists the steps.
func (p Plan) String() string {
	var text strings.Builder
	for i, step := range p {
		fmt.Fprintf(&text, "%d. %s\n", i+1, step.Text)
	}
	return text.String()
}

// GLSL returns the generated shaders, each under its step.
func (p Plan) GLSL() string {
	var shaders []string
	for i, step := range p {
		if step.GLSL != "" {
			shaders = append(shaders, fmt.Sprintf("// Step %d\n%s", i+1, step.GLSL))
		}
	}
	return strings.Join(shaders, "\n")
}

// Run runs a query in pieces of a few milliseconds, between which it can be cancelled.
// A fault in the query, found before or while it runs, is an *Error.
func (s *Session) Run(ctx context.Context, q Query, params Params) (*Result, error) {
	r := &run{Session: s, ctx: ctx, params: params}
	defer r.finish()
	table, err := r.query(q)
	if err != nil {
		return nil, err
	}
	if err := r.failure(); err != nil {
		table.Release()
		return nil, err
	}
	table.Name = "result"
	return &Result{Table: table, Plan: r.plan, Omitted: r.omitted}, nil
}

// Fetch runs a query, reads all of its result and releases that.
func (s *Session) Fetch(ctx context.Context, q Query, params Params) (*data.Table, error) {
	result, err := s.Run(ctx, q, params)
	if err != nil {
		return nil, err
	}
	defer result.Release()
	return result.ReadAll(ctx)
}

// Check checks a query's names and types without running it, and returns the columns of its result.
func (s *Session) Check(q Query, params Params) ([]ColumnInfo, error) {
	r := &run{Session: s, params: params, dry: true}
	defer r.finish()
	table, err := r.query(q)
	if err != nil {
		return nil, err
	}
	defer table.Release()
	return table.Columns, nil
}

// run is the state of one call of Run.
type run struct {
	*Session
	ctx     context.Context
	params  Params
	dry     bool // only check the types
	plan    Plan
	omitted []string
	sites   []Expr // that can fail, by the number that a shader reports
	status  *engine.Buffer
	cleanup []func()
}

func (r *run) note(format string, args ...any) {
	r.plan = append(r.plan, Step{Text: fmt.Sprintf(format, args...)})
}

func (r *run) atEnd(release func()) { r.cleanup = append(r.cleanup, release) }

func (r *run) finish() {
	for _, release := range r.cleanup {
		release()
	}
}

// scratch returns a buffer that lasts for the run.
func (r *run) scratch(size int) (*engine.Buffer, error) {
	buffer, err := r.take(size)
	if err == nil {
		r.atEnd(func() { r.giveBack(buffer) })
	}
	return buffer, err
}

// fetches reports whether shaders read buffers as textures: llvmpipe loads from a storage buffer lane by lane, and texels for all at once.
func (r *run) fetches() bool {
	return r.dev.Info.Software && r.bufferBytes()/4 <= r.dev.Limits.BufferTexels
}

// clearedStore makes a store that kernels can write.
func (r *run) clearedStore(rows int, layout rowLayout) (*store, error) {
	made, err := r.newStore(rows, layout.bits)
	if err != nil || !layout.shared {
		return made, err
	}
	for _, c := range made.chunks {
		if err := c.buffer.Fill(0); err != nil {
			made.release()
			return nil, err
		}
	}
	return made, nil
}

const statusFile = "query/status.glsl"

// status mirrors the block of statusFile.
type status struct{ failure, crowded uint32 }

func (r *run) statusBuffer() (_ *engine.Buffer, err error) {
	if r.status == nil {
		if r.status, err = r.scratch(8); err == nil {
			err = r.status.Fill(0)
		}
	}
	return r.status, err
}

func (r *run) readStatus() (status, error) {
	read := make([]status, 1)
	err := r.dev.Download(engine.Download{From: r.status.Range, Into: data.Bytes(read)})
	return read[0], err
}

// failure returns what a shader reported, if anything.
func (r *run) failure() error {
	if r.status == nil || len(r.sites) == 0 {
		return nil
	}
	read, err := r.readStatus()
	if err != nil || read.failure == 0 {
		return err
	}
	const zeroDivisor = 2
	site := r.sites[read.failure/4]
	if read.failure%4 == zeroDivisor {
		return errorAt(site.Span, "division by zero in %s; nullif(divisor, 0) gives null instead", site)
	}
	return errorAt(site.Span, "a value of %s is too large for its type; cast to DOUBLE or HUGEINT first", site)
}
