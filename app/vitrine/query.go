package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"vitrine/app/open"
	"vitrine/app/save"
	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/engine/query/sql"
	"vitrine/engine/query/tabulate"
	"vitrine/loaders"
	"vitrine/loaders/tables"
)

func init() { subcommands = append(subcommands, queryCommand) }

// queryJob is what `vitrine query` was asked for.
type queryJob struct {
	opts            *loaders.Options
	params          query.Params
	explain, asJSON bool
	out             string
	frame           int
	stdout, stderr  io.Writer
}

func queryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query SQL [NAME=]PATH...",
		Short: "Run a SQL query on tables, on the GPU",
		Long: "Run a SQL query on tables, on the GPU. A table is named after its file, unless NAME= is given.\n" +
			"A volume's voxels, a log's events and a snapshot's particles are tables too.\n" +
			"The result is a table on a terminal, and CSV in a pipe.",
		Example: `  vitrine query 'SELECT subclass, count(*) FROM cells GROUP BY 1 ORDER BY 2 DESC' example:connectome
  vitrine query 'SELECT count(*), avg(z) FROM head WHERE value > 185' example:head
  vitrine query 'SELECT * FROM t WHERE delay > $late' t=flights.parquet --param late=60 -o late.csv`,
		Args: needArgs(2),
	}
	job, flags := &queryJob{opts: loadFlags(cmd), params: query.Params{}}, cmd.Flags()
	flags.Func("param", "give the parameter $NAME a value, as `NAME=VALUE`; may be repeated", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if job.params[strings.TrimPrefix(name, "$")] = query.Untyped(value); !ok || name == "" {
			return errors.New("write it like least=0.5")
		}
		return nil
	})
	flags.IntVar(&job.frame, "frame", 0, "of a series of volumes, query this `frame`, counting from 0")
	flags.BoolVar(&job.explain, "explain", false, "print the plan and its shaders in place of the rows")
	flags.BoolVar(&job.asJSON, "json", false, "print JSON")
	flags.StringVarP(&job.out, "output", "o", "", "write the rows to this .csv, .tsv or .parquet `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		job.stdout, job.stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
		err := job.run(cmd.Context(), args[0], args[1:])
		if fault, ok := errors.AsType[*query.Error](err); ok && fault.Excerpt(args[0]) != "" {
			return fmt.Errorf("%w\n%s", err, fault.Excerpt(args[0]))
		}
		return err
	}
	return cmd
}

// tableInput is a table that the command line names.
type tableInput struct {
	name    string
	paths   []string
	columns []string // to read; nil for all
}

func (job *queryJob) inputs(args []string) (inputs []tableInput, err error) {
	for _, arg := range args {
		name, path, named := strings.Cut(arg, "=")
		if _, err := os.Stat(arg); err == nil || !named || strings.Contains(name, "/") {
			name, path = "", arg
		}
		datasets := open.Split(*job.opts, path)
		if name != "" && len(datasets) > 1 {
			return nil, fmt.Errorf("%s: there are %d tables here, and only one can be called %s", path, len(datasets), name)
		}
		for _, paths := range datasets {
			if _, err := os.Stat(paths[0]); err != nil && !open.IsExample(paths[0]) {
				return nil, fmt.Errorf("%s: %w", paths[0], errors.Unwrap(err))
			}
			next := tableInput{name: cmp.Or(name, data.TableName(open.Name(paths))), paths: paths}
			if i := slices.IndexFunc(inputs, func(in tableInput) bool { return in.name == next.name }); i >= 0 {
				return nil, usagef("%s and %s are both called %s; name them with NAME=PATH", inputs[i].paths[0], paths[0], next.name)
			}
			inputs = append(inputs, next)
		}
	}
	return inputs, nil
}

func (job *queryJob) run(ctx context.Context, text string, args []string) error {
	inputs, err := job.inputs(args)
	if err != nil {
		return err
	}
	if job.out != "" {
		var paths []string
		for _, in := range inputs {
			paths = append(paths, in.paths...)
		}
		if _, err := checkOutput(job.out, paths, tables.Extensions...); err != nil {
			return err
		}
	}
	q, err := sql.Parse(text)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	uploadTables := readTables(ctx, *job.opts, job.frame, neededBy(q, inputs))
	dev, err := engine.Open(engine.Options{})
	if err != nil {
		return err
	}
	defer dev.Close()
	session, err := uploadTables(dev)
	if err != nil {
		return err
	}
	start := time.Now()
	result, err := session.Run(ctx, q, job.params)
	if err := errors.Join(err, dev.Finish()); err != nil {
		return err
	}
	return job.deliver(ctx, result, time.Since(start))
}

// readTables starts on all files at once. The function that it returns uploads each table when it has been read.
func readTables(ctx context.Context, opts loaders.Options, frame int, inputs []tableInput) func(*engine.Device) (*query.Session, error) {
	type outcome struct {
		tableInput
		dataset data.Dataset
		err     error
	}
	outcomes := make(chan outcome, len(inputs))
	for _, in := range inputs {
		go func() {
			opts := opts
			opts.Columns = in.columns
			dataset, err := open.Dataset(ctx, opts, in.paths...)
			outcomes <- outcome{in, dataset, err}
		}()
	}
	return func(dev *engine.Device) (*query.Session, error) {
		session := query.NewSession(dev)
		for range inputs {
			read := <-outcomes
			if read.err != nil {
				return nil, read.err
			}
			if _, err := tabulate.Add(ctx, dev, session, read.name, read.dataset, frame); err != nil {
				return nil, fmt.Errorf("%s: %w", read.paths[0], err)
			}
		}
		return session, nil
	}
}

// neededBy leaves out the columns and tables that a query does not name, such as the others of a folder.
// If it names a table that is not there, all stay, and the error can list them.
func neededBy(q query.Query, inputs []tableInput) []tableInput {
	for i := range inputs {
		inputs[i].columns = q.ColumnNames(inputs[i].name)
	}
	var needed []tableInput
	for _, name := range q.TableNames() {
		if !slices.ContainsFunc(inputs, func(in tableInput) bool { return strings.EqualFold(in.name, name) }) {
			return inputs
		}
	}
	for _, in := range inputs {
		if slices.ContainsFunc(q.TableNames(), func(name string) bool { return strings.EqualFold(in.name, name) }) {
			needed = append(needed, in)
		}
	}
	return needed
}

func (job *queryJob) deliver(ctx context.Context, result *query.Result, took time.Duration) error {
	if len(result.Omitted) > 0 {
		fmt.Fprintln(job.stderr, "vitrine: * leaves out these nested columns:", strings.Join(result.Omitted, ", "))
	}
	if job.out != "" {
		if err := save.File(ctx, job.out, result.Batches(ctx)); err != nil {
			return err
		}
	}
	switch {
	case job.asJSON:
		after := report{{Name: "ms", Value: milliseconds(took)}}
		if job.explain {
			after = append(after, report{{Name: "plan", Value: result.Plan.String()}, {Name: "glsl", Value: result.Plan.GLSL()}}...)
		}
		return printRowsAsJSON(ctx, job.stdout, result.Table, after)
	case job.explain:
		_, err := fmt.Fprintf(job.stdout, "%s\n%s", result.Plan, result.Plan.GLSL())
		return err
	case job.out != "":
		return nil
	case isTerminal(job.stdout):
		return printRows(ctx, job.stdout, result.Table, took)
	}
	return save.Encode(ctx, job.stdout, ".csv", result.Batches(ctx))
}
