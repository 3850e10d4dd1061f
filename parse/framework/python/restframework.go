package python

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// restResource is the routes of a view set.
var restResource = fw.Resource{Collection: "list=GET create=POST", Item: "retrieve=GET update=PUT partial_update=PATCH destroy=DELETE", Key: "{pk}", Name: restRouteName, NamedBy: "queryset"}

// restRouteName gives `user-list`, `user-detail`, and `user-set-password` for an extra action.
func restRouteName(resource, action string) string {
	switch action {
	case "list", "create":
		return resource + "-list"
	case "retrieve", "update", "partial_update", "destroy":
		return resource + "-detail"
	}
	return resource + "-" + strings.ReplaceAll(action, "_", "-")
}

// restPolicies are what runs for a class of permission, authentication or throttling.
const restPolicies fw.Words = "has_permission has_object_permission authenticate allow_request"

var restFramework = &fw.Framework{
	Name:       "Django REST Framework",
	Languages:  python,
	Flows:      restFrameworkFlows,
	Reflection: fw.Reflection{Hooks: restFrameworkHooks},
	APIs: []fw.API{
		{Modules: "rest_framework.routers", Rules: []fw.Rule{
			{Names: "DefaultRouter SimpleRouter", Role: fw.Makes, Flag: "trailing_slash"},
			{Names: "register", Path: "0 prefix", Target: "1 viewset", Label: "2 basename base_name", Resource: &restResource},
		}},
		{Modules: "rest_framework.decorators", Rules: []fw.Rule{
			{Names: "api_view", On: fw.OnFunction, Role: fw.Narrows, Methods: "0 http_method_names", Method: "GET"},
			{Names: "action list_route", On: fw.OnFunction, Role: fw.Extends, Path: "url_path", Methods: "methods 0", Method: "GET", Flag: "detail 1"},
			{Names: "detail_route", On: fw.OnFunction, Role: fw.Extends, Trait: fw.OnItem, Path: "url_path", Methods: "methods 0", Method: "GET"},
		}},
	},
	Middlewares: []fw.Middlewares{{Modules: "rest_framework", Members: restPolicies, Wraps: []fw.Wrap{
		{Variables: "permission_classes authentication_classes throttle_classes", Reach: fw.ItsClass, Target: "0"},
		{Names: "permission_classes authentication_classes throttle_classes", On: fw.OnFunction, Target: "0"},
		{Names: "action", On: fw.OnFunction, Target: "permission_classes"},
		{Variables: "filter_backends pagination_class", Reach: fw.ItsClass, Target: "0", Members: "filter_queryset paginate_queryset get_paginated_response", Sometimes: true},
		{Variables: "serializer_class", Reach: fw.ItsClass, Target: "0", Methods: "POST PUT PATCH", Members: "validate* to_internal_value"},
		{Variables: "serializer_class", Reach: fw.ItsClass, Target: "0", Members: "get_* to_representation create update save", Sometimes: true},
	}}, {
		Modules: "rest_framework", Members: restPolicies, Text: fw.DottedName, For: "Django", Project: djangoProject,
		Wraps: []fw.Wrap{
			{Variables: "REST_FRAMEWORK", Reach: fw.Everywhere, Target: "0.DEFAULT_PERMISSION_CLASSES", Default: "permission_classes"},
			{Variables: "REST_FRAMEWORK", Reach: fw.Everywhere, Target: "0.DEFAULT_AUTHENTICATION_CLASSES", Default: "authentication_classes"},
			{Variables: "REST_FRAMEWORK", Reach: fw.Everywhere, Target: "0.DEFAULT_THROTTLE_CLASSES", Default: "throttle_classes"},
		},
	}},
	Views: fw.Views{
		Members:   viewMethods,
		Hooks:     "dispatch initial get_* perform_* check_* filter_queryset paginate_queryset finalize_response",
		Delegates: "list create retrieve update partial_update destroy",
		Provided: []fw.Provision{
			{Bases: "ListAPIView ListCreateAPIView RetrieveAPIView RetrieveUpdateAPIView RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView", Members: "get"},
			{Bases: "CreateAPIView ListCreateAPIView", Members: "post"},
			{Bases: "UpdateAPIView RetrieveUpdateAPIView RetrieveUpdateDestroyAPIView", Members: "put patch"},
			{Bases: "DestroyAPIView RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView", Members: "delete"},
			{Bases: "ModelViewSet ReadOnlyModelViewSet ListModelMixin", Members: "list"},
			{Bases: "ModelViewSet ReadOnlyModelViewSet RetrieveModelMixin", Members: "retrieve"},
			{Bases: "ModelViewSet CreateModelMixin", Members: "create"},
			{Bases: "ModelViewSet UpdateModelMixin", Members: "update partial_update"},
			{Bases: "ModelViewSet DestroyModelMixin", Members: "destroy"},
		},
	},
}
