package scenarios

import "github.com/retrydrill/retrydrill/harness"

var tenantScope = scenario{"tenant-scope", "Two tenants use one id on one destination account. Both must happen.", func(s *stage) {
	if !s.HasTenants {
		s.skip("", "The target has one tenant. If it tells tenants apart by DRILL_TENANT, add tenants: true.")
		return
	}
	s.pair(harness.SameID, "", "Two tenants' operations with one id")
	s.pair(harness.SameIDAndParams, "same-params-", "Two tenants' operations with one id and equal parameters")
	s.secondLost(harness.SameIDAndParams, "Two tenants' operations have one id and equal parameters.")
}}
