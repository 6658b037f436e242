//go:build !nocodecs

package volumes

// The formats that link image codecs, which `make rank` leaves out.
import (
	_ "vitrine/loaders/dicom" // registers itself
	_ "vitrine/loaders/tiff"  // registers itself
	_ "vitrine/loaders/zarr"  // registers itself
)
