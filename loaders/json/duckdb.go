package json

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	_ "github.com/duckdb/duckdb-go/v2" // registers the driver

	"vitrine/internal/memory"
	"vitrine/loaders"
	"vitrine/loaders/internal/content"
)

// stage copies the text to path. DuckDB then meets no compression, no other encoding, and no name that is a pattern.
func stage(ctx context.Context, src *loaders.Source, opts loaders.Options, path string) error {
	text, err := content.OpenText(ctx, src, opts.Encoding)
	if err != nil {
		return err
	}
	defer text.Close()
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, text)
	if err = cmp.Or(err, file.Close()); errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return noScratch(errors.Unwrap(err))
	}
	return content.Unreadable(err)
}

func noScratch(cause error) error {
	return fmt.Errorf("JSON is read through a copy in %s, which failed (%w); make room there, or set TMPDIR", os.TempDir(), cause)
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// parse has DuckDB turn the records into a Parquet file.
func parse(ctx context.Context, from, to string) error {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false")
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, "SET temp_directory = "+literal(filepath.Dir(from))); err != nil {
		return err
	}
	types, err := columnTypes(ctx, db, from)
	if err == nil {
		_, err = db.ExecContext(ctx, fmt.Sprintf("COPY (FROM read_json(%s, format = 'auto', records = true, columns = {%s})) TO %s (FORMAT parquet)",
			literal(from), strings.Join(types, ", "), literal(to)))
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	cause := scratchName.ReplaceAllString(strings.SplitN(err.Error(), "\n", 2)[0], "")
	switch {
	case strings.HasPrefix(err.Error(), "IO Error"):
		return noScratch(errors.New(cause))
	case strings.HasPrefix(err.Error(), "Out of Memory"):
		return fmt.Errorf("%w; save fewer records or keys, or save it as Parquet", memory.ErrNoRoom)
	case errors.Is(err, errManyKeys):
		return err
	case strings.Contains(cause, "UTF-8"):
		return fmt.Errorf("%s; name its encoding with --encoding", cause)
	}
	return fmt.Errorf("%s; it must be an array of objects, or one object a line", cause)
}

const mostKeys = 10_000

var errManyKeys = fmt.Errorf("its records have more than %d different keys, which is the limit; save keys that are data as values", mostKeys)

var scratchName = regexp.MustCompile(`^[\w ]+ Error: | in file "[^"]*"|[. ]*(Try .*)?$`)

// columnTypes describes the columns from all records. What DuckDB takes for dates or for mixed values is read as
// text, since it would guess at 01/02/2024.
func columnTypes(ctx context.Context, db *sql.DB, path string) ([]string, error) {
	// Describing takes the square of the number of keys. A fault in the text is left for it to report.
	var keys int
	_ = db.QueryRowContext(ctx, fmt.Sprintf("SELECT count(DISTINCT k) FROM (SELECT unnest(json_keys(json)) AS k FROM (FROM read_json_objects(%s) LIMIT %d))",
		literal(path), 2*mostKeys)).Scan(&keys)
	if keys > mostKeys {
		return nil, errManyKeys
	}
	rows, err := db.QueryContext(ctx, fmt.Sprintf(
		"SELECT column_name, column_type FROM (DESCRIBE FROM read_json(%s, records = true, sample_size = -1, maximum_depth = 3, map_inference_threshold = -1, field_appearance_threshold = 0))",
		literal(path)))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var types []string
	for rows.Next() {
		var name, typ string
		if err := rows.Scan(&name, &typ); err != nil {
			return nil, err
		}
		switch {
		case slices.Contains([]string{"BOOLEAN", "BIGINT", "DOUBLE", "BIGINT[]", "DOUBLE[]"}, typ):
		case strings.HasSuffix(typ, "]"):
			typ = "VARCHAR[]"
		case strings.HasPrefix(typ, "STRUCT") || strings.HasPrefix(typ, "MAP"):
			typ = "MAP(VARCHAR, VARCHAR)"
		default:
			typ = "VARCHAR"
		}
		types = append(types, literal(name)+": "+literal(typ))
	}
	return types, rows.Err()
}
