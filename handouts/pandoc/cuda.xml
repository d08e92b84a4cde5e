<?xml version="1.0" encoding="UTF-8"?>
<!-- Syntax colouring for the C-style CUDA of the handouts. -->
<language name="CUDA" version="1" kateversion="5.0" section="Sources" extensions="*.cu">
  <highlighting>
    <contexts>
      <context name="Code" attribute="Normal" lineEndContext="#stay">
        <Detect2Chars char="/" char1="*" attribute="Comment" context="Comment"/>
        <RegExpr String="//.*" attribute="Comment"/>
        <RegExpr String="&quot;(\\.|[^&quot;])*&quot;" attribute="String"/>
        <RegExpr String="#[a-z]+" attribute="Preprocessor"/>
        <RegExpr String="&lt;&lt;&lt;|&gt;&gt;&gt;|\b(__\w+|threadIdx|blockIdx|blockDim|gridDim|atomic[A-Z]\w*)\b" attribute="Cuda"/>
        <RegExpr String="\b(if|else|for|while|do|return|break|continue|sizeof|static|const|struct|typedef|enum|extern)\b" attribute="Keyword"/>
        <RegExpr String="\b(void|char|bool|int|long|unsigned|float[24]?|double|dim3|\w+_t)\b" attribute="Type"/>
        <RegExpr String="\b[0-9][0-9a-fA-FxuL.]*" attribute="Number"/>
        <DetectIdentifier/>
      </context>
      <context name="Comment" attribute="Comment" lineEndContext="#stay">
        <Detect2Chars char="*" char1="/" attribute="Comment" context="#pop"/>
      </context>
    </contexts>
    <itemDatas>
      <itemData name="Normal" defStyleNum="dsNormal"/>
      <itemData name="Comment" defStyleNum="dsComment"/>
      <itemData name="String" defStyleNum="dsString"/>
      <itemData name="Preprocessor" defStyleNum="dsPreprocessor"/>
      <itemData name="Cuda" defStyleNum="dsBuiltIn"/>
      <itemData name="Keyword" defStyleNum="dsKeyword"/>
      <itemData name="Type" defStyleNum="dsDataType"/>
      <itemData name="Number" defStyleNum="dsDecVal"/>
    </itemDatas>
  </highlighting>
</language>
