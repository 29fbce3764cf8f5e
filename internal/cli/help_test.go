package cli

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestHelpLeadsWithFewFlagsAndListsEachOnce(t *testing.T) {
	root := testSession("").rootCommand()
	for _, cmd := range append(root.Commands(), root) {
		help := succeed(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...).stdout
		flags := 0
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if f.Hidden {
				return
			}
			flags++
			if n := len(regexp.MustCompile(`(?m)^  (-\w, |    )--`+f.Name+` `).FindAllString(help, -1)); n != 1 {
				t.Errorf("%s lists --%s %d times", cmd.Name(), f.Name, n)
			}
		})
		if leading := leadingFlags(cmd.Name()); flags > 10 && (len(leading) == 0 || len(leading) > 8) {
			t.Errorf("%s has %d flags, and leads with %q", cmd.Name(), flags, leading)
		}
		for _, name := range leadingFlags(cmd.Name()) {
			if cmd.Flag(name) == nil {
				t.Errorf("%s leads with --%s, which it lacks", cmd.Name(), name)
			}
		}
	}
}
