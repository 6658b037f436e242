package loaders

import "context"

type needsKey struct{}

// WithNeeds has Open tell of each file or folder that it is about to read beside those it was given, from any goroutine.
func WithNeeds(ctx context.Context, tell func(path string)) context.Context {
	return context.WithValue(ctx, needsKey{}, tell)
}

// Needs is for formats, which call it before they read a path that another file led them to.
func Needs(ctx context.Context, path string) {
	if tell, ok := ctx.Value(needsKey{}).(func(string)); ok {
		tell(path)
	}
}
