package io.kestra.core.plugins;

/** Takes the place of Kestra's class, which needs a server, so that its JacksonMapper loads. */
public class PluginModule extends com.fasterxml.jackson.databind.module.SimpleModule {}
