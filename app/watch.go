package app

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"vitrine/app/open"
	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/panels"
)

// stamp is the files that a dataset was read from, and their sum just before that.
type stamp struct {
	paths []string
	sum   int64
}

// openStamped also stamps the files that others lead to, such as a detached header's data.
func openStamped(ctx context.Context, opts loaders.Options, paths []string) (data.Dataset, stamp, error) {
	var lock sync.Mutex
	s := stamp{paths: slices.Clone(paths)}
	s.sum, _ = sumOf(paths...) // opening says what is missing
	content, err := open.Dataset(loaders.WithNeeds(ctx, func(path string) {
		sum, _ := sumOf(path)
		lock.Lock()
		defer lock.Unlock()
		s.paths, s.sum = append(s.paths, path), s.sum+sum
	}), opts, paths...)
	return content, s, err
}

// sumOf changes when any of the files does, or one in a folder among them. It is not whole while one is gone.
func sumOf(paths ...string) (sum int64, whole bool) {
	const mostInFolder = 50_000 // a Zarr array may have millions
	add := func(path string) (fs.FileInfo, error) {
		stat, err := os.Stat(path)
		if err == nil {
			sum += stat.Size() + stat.ModTime().UnixNano()
		}
		return stat, err
	}
	for _, path := range paths {
		if stat, err := add(path); err != nil {
			return 0, false
		} else if count := 0; stat.IsDir() {
			_ = filepath.WalkDir(path+"/", func(inside string, _ fs.DirEntry, _ error) error { // it passes over what cannot be read
				if count++; count > mostInFolder {
					return fs.SkipAll
				}
				_, _ = add(inside)
				return nil
			})
		}
	}
	return sum, true
}

// watch reloads a dataset once its files have changed and come to rest.
// It polls, as notifications miss what other machines write to a network disk, and spends a small share of its time on that.
func (a *App) watch(dataset *panels.Dataset, loaded stamp) {
	const interval, share = 500 * time.Millisecond, 100
	for seen, took := loaded.sum, time.Duration(0); ; {
		select {
		case <-dataset.Ctx.Done():
			return
		case <-time.After(interval + min(share*took, time.Minute)):
		}
		start := time.Now()
		now, whole := sumOf(loaded.paths...)
		if took = time.Since(start); now == seen && now != loaded.sum && whole {
			loaded.sum = now
			a.Post(func() { a.reload(dataset) })
		}
		seen = now
	}
}

// reload keeps the old content if the new cannot be read.
func (a *App) reload(dataset *panels.Dataset) {
	a.Start(dataset.Ctx, "Reloading "+dataset.Name, func(ctx context.Context) (func(), error) {
		content, stamp, err := read(ctx, dataset.Dataset)
		return func() {
			a.setContent(dataset.Dataset, content, stamp, true)
			a.Inform(dataset.Name + " changed on disk, and was reloaded.")
		}, err
	})
}
