// Package volumes makes every volume format known to loaders.Open.
package volumes

import (
	_ "vitrine/loaders/metaimage" // registers itself
	_ "vitrine/loaders/mgh"       // registers itself
	_ "vitrine/loaders/mrc"       // registers itself
	_ "vitrine/loaders/nifti"     // registers itself
	_ "vitrine/loaders/nrrd"      // registers itself
	_ "vitrine/loaders/numpy"     // registers itself
	_ "vitrine/loaders/raw"       // registers itself
	_ "vitrine/loaders/vtk"       // registers itself
)
