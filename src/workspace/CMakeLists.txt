layer(workspace PUBLIC views)
