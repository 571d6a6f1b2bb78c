package config

import (
	"fmt"
	"testing"
)

func TestPortsAndReachableHosts(t *testing.T) {
	one := mustLoad(t, least+"  start: {web: ./web, jobs: ./jobs}\n  port: 8000\n  reach: [a.test]\n  env: {NO_PROXY: 'localhost, .b.test,*'}").Target
	same(t, "one port", []string{one.PortOf(0), one.PortOf(1)}, []string{"8000", ""})
	same(t, "the hosts", fmt.Sprint(one.Reachable()), "[a.test .b.test]")
	each := mustLoad(t, least+"  start: {web: ./web, jobs: ./jobs}\n  port: {jobs: 9000}").Target
	same(t, "a role's port", []string{each.PortOf(0), each.PortOf(1)}, []string{"", "9000"})
}
