const reference = document.getElementById("reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  // The default would send the schema's address to another host.
  validatorUrl: null,
});
