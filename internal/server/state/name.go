package state

import (
	"fmt"
	"regexp"
	"strings"
)

// Guest is the name under which anyone joins an open class. Guests are numbered after it.
const Guest = "guest"

var (
	namePattern = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._@-]{0,62}[A-Za-z0-9_])?$`)
	// Windows takes the device names for devices, whatever follows a dot.
	reservedName = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^` + Guest + `(-\d+)?$`)
)

// Name returns the one spelling of a person's name, which is safe as a folder's name on any file system.
func Name(given string) (string, error) {
	if !namePattern.MatchString(given) {
		return "", fmt.Errorf("%.70q cannot be a name: use up to 64 of a-z, 0-9 and . _ - @, and start and end with a letter or digit", given)
	}
	name := strings.ToLower(given)
	if reservedName.MatchString(name) {
		return "", fmt.Errorf("the name %s is reserved: choose another", name)
	}
	return name, nil
}
