package app

import (
	"context"
	"time"
)

func videoExtensions() []string { return nil }

// WriteVideo films the workspace into a file.
func (h *Headless) WriteVideo(ctx context.Context, path string, turntable bool, duration time.Duration) error {
	return nil
}
